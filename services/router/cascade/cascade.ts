import { defaultDial, type Routing, type RoutingStatus } from "#proto/routing";

export class Cascade {
  readonly routing: Routing;

  constructor(routing: Routing = { policy: "gain", dial: defaultDial }) {
    this.routing = routing;
  }

  status(): RoutingStatus {
    const { policy, dial, table } = this.routing;
    return {
      policy,
      dial,
      fitted: !!table,
      requests: 0,
      largeCalls: { wanted: 0, made: 0, shed: 0, warmUps: 0 },
    };
  }
}
