import { directoryContract } from "#proto/bus/directory";
import { type Peers, routerContract, tenantReports } from "#proto/bus/router";
import type { Bus } from "../bus.ts";
import { reach } from "../reach.ts";
import { readKeysNote } from "./keys-note.ts";

export function remotePeers(bus: Bus): Peers {
  const routers = reach(bus, routerContract);
  const controls = reach(bus, directoryContract);
  const others: Peers["others"] = () => routers.list().filter(({ id }) => id !== bus.replica);
  return {
    others,
    ownerOf(developer) {
      const owner = routers.choose(developer)?.id;
      return owner === bus.replica ? undefined : owner;
    },
    controlsKeysOn: () => controls.list().flatMap(({ facts }) => (facts ? [facts.keysOn] : [])),
    recallKeysOn: () => readKeysNote(bus),
    async discovered() {
      await bus.connection();
      await Promise.all([routers.discovered(), controls.discovered()]);
    },
    call: (replica, method, request, limit) =>
      routers.call(method, request, { replica, graceMs: 0, ...limit }),
    send(tenants) {
      // A router that comes later asks for each tenant's standing.
      if (others().length > 0) bus.publish(tenantReports, { router: bus.replica, tenants });
    },
    listen: (listener) =>
      bus.subscribe(tenantReports, ({ router, tenants }) => {
        if (router !== bus.replica) listener(router, tenants);
      }),
  };
}
