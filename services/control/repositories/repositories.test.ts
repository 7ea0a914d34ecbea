import { expect, it } from "vitest";
import { describeOnEachEngine } from "../store/testing/engines.ts";
import { openRig, url } from "./testing/rig.ts";

describeOnEachEngine("repositories", (openStore) => {
  it("keeps credentials with their URL alone, shows them nowhere, and audits each action", async () => {
    const store = await openStore();
    const { repositories, handle, indexing, runs, runsAfter } = await openRig(store);
    repositories.startSchedule();
    const replies = [];
    for (const source of [{ url: url.replace("//", "//me:hunter%402@") }, { url }, { url: `${url}2` }]) {
      replies.push(await repositories.put(handle, "shop", source));
      await runsAfter(0);
    }
    const credentials = { user: "me", password: "hunter@2" };
    expect(runs.map(({ job }) => [job.url, job.credentials])).toEqual([
      [url, credentials],
      [url, credentials],
      [`${url}2`, undefined],
    ]);
    const [first, second, third] = runs.map(({ job }) => job.source);
    expect([second === first, third === first]).toEqual([true, false]);
    expect(indexing.remove.mock.calls).toEqual([[{ tenant: handle.tenant, source: first }]]);
    expect(replies.map((reply) => [reply.state, reply.hasCredentials, "webhookSecret" in reply])).toEqual([
      ["queued", true, true],
      ["queued", true, false],
      ["queued", false, false],
    ]);

    await repositories.refresh(handle, "shop");
    await repositories.remove(handle, "shop");
    await expect(repositories.describe(handle, "shop")).rejects.toThrow("has no repository named shop");
    const audit = await store.db
      .selectFrom("audit_log")
      .selectAll()
      .where("target", "=", "shop")
      .orderBy("id")
      .execute();
    expect(audit.map(({ action }) => action.replace("repository.", ""))).toEqual([
      "add",
      "change",
      "change",
      "refresh",
      "remove",
    ]);
    expect(JSON.stringify([audit, replies])).not.toContain("hunter");
    expect(JSON.stringify(audit)).not.toContain("whsec_");
  });

  it("refreshes on its schedule, backs off after failures, and rests while suspended", async () => {
    const { repositories, tenants, handle, finish, runsAfter } = await openRig(await openStore());
    await repositories.put(handle, "shop", { url });
    expect(await runsAfter(0)).toBe(0);
    repositories.startSchedule();
    expect([await runsAfter(0), await runsAfter(60)]).toEqual([1, 1]);
    await finish();
    expect([await runsAfter(13), await runsAfter(4)]).toEqual([1, 2]);
    for (const [failure, minutes] of [1, 2, 4, 8, 16, 32].entries()) {
      await finish({ kind: "failed", problem: "Down." });
      expect([await runsAfter(minutes * 0.89), await runsAfter(minutes * 0.22)]).toEqual([
        2 + failure,
        3 + failure,
      ]);
    }
    expect(await repositories.describe(handle, "shop")).toMatchObject({ state: "failed", problem: "Down." });
    await finish();
    await tenants.change(handle, { suspended: true });
    expect(await runsAfter(60)).toBe(8);
    await tenants.change(handle, { suspended: false });
    expect(await runsAfter(0)).toBe(9);
  });

  it("runs again for a change of the index's policy, and for no other", async () => {
    const { repositories, tenants, handle, runs, finish, runsAfter } = await openRig(await openStore());
    repositories.startSchedule();
    await repositories.put(handle, "shop", { url, refreshMinutes: 0 });
    await runsAfter(0);
    await finish();
    await tenants.change(handle, { policy: { concurrency: 3 } });
    expect(await runsAfter(10_000)).toBe(1);
    const policy = { excludedPaths: ["own/"], excludedLanguages: ["go"], indexMb: 5 };
    await tenants.change(handle, { policy });
    expect([await runsAfter(0), runs[1]?.job]).toMatchObject([2, policy]);
  });

  it("loses no push that comes during a run or before a restart", async () => {
    const { repositories, handle, runs, open, finish, runsAfter } = await openRig(await openStore());
    repositories.startSchedule();
    const { webhookPath, webhookSecret } = await repositories.put(handle, "shop", { url });
    await runsAfter(0);
    await repositories.receive({
      id: webhookPath?.slice(-32) ?? "",
      headers: { "x-gitlab-token": webhookSecret },
      body: [],
    });
    expect(await runsAfter(0)).toBe(2);
    // The run that began before the push ends, and the one for the push never does.
    await finish({ kind: "ready" }, 0);
    await repositories.close();

    const restarted = open();
    restarted.startSchedule();
    await restarted.catchUp();
    expect(runs).toHaveLength(3);
    await finish();
    await restarted.catchUp();
    expect(runs).toHaveLength(3);
  });

  it("indexes again what a restore brings back while it runs", async () => {
    const store = await openStore();
    const { repositories, handle, indexing, runs, finish, runsAfter } = await openRig(store);
    repositories.startSchedule();
    await repositories.put(handle, "shop", { url });
    await runsAfter(0);
    await finish();
    const saved = await store.db.deleteFrom("repositories").returningAll().execute();
    expect(await runsAfter(0)).toBe(1);

    indexing.keepOnly.mockResolvedValue({ missing: [{ tenant: handle.tenant, source: runs[0].job.source }] });
    await store.db.insertInto("repositories").values(saved).execute();
    expect(await runsAfter(0)).toBe(2);
  });

  it("follows what another process adds and removes, and rebuilds a lost snapshot at its start", async () => {
    const { repositories, tenants, handle, indexing, runs, open, finish } = await openRig(await openStore());
    const server = open();
    server.startSchedule();
    await repositories.put(handle, "shop", { url });
    await server.catchUp();
    await finish();
    await server.close();
    const sources = [{ tenant: handle.tenant, source: runs[0]?.job.source ?? "" }];
    expect(indexing.keepOnly).toHaveBeenLastCalledWith({ sources });

    indexing.keepOnly.mockResolvedValueOnce({ missing: sources });
    const restarted = open();
    restarted.startSchedule();
    await restarted.catchUp();
    expect(runs).toHaveLength(2);
    await tenants.remove(handle);
    await restarted.catchUp();
    expect(indexing.keepOnly).toHaveBeenLastCalledWith({ sources: [] });
    await expect(repositories.put(handle, "late", { url })).rejects.toThrow("no tenant named acme");
  });
});
