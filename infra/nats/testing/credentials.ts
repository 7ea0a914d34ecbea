import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { scratchFolder } from "../../../e2e/testing/folders.ts";

/** A new authority, and certificates from it for the given names, such as `IP:127.0.0.1`. */
export function createAuthority() {
  const cwd = scratchFolder();
  const create = (name: string, ...flags: string[]) => {
    const key = [
      "-newkey",
      "ec",
      "-pkeyopt",
      "ec_paramgen_curve:prime256v1",
      "-nodes",
      "-keyout",
      `${name}.key`,
    ];
    const certificate = ["-x509", "-days", "1", "-subj", `/CN=${name}`, "-out", `${name}.pem`];
    execFileSync("openssl", ["req", ...key, ...certificate, ...flags], { cwd, stdio: "pipe" });
    return { certFile: join(cwd, `${name}.pem`), keyFile: join(cwd, `${name}.key`) };
  };
  const { certFile: caFile, keyFile } = create("authority");
  const issue = (name: string, host: string) =>
    create(name, "-CA", caFile, "-CAkey", keyFile, "-addext", `subjectAltName=${host}`);
  return { caFile, issue };
}

type Keys = ReturnType<typeof nkeys.createUser>;

function signJwt(issuer: Keys, subject: Keys, claims: object): string {
  const names = { iss: issuer.getPublicKey(), sub: subject.getPublicKey() };
  const payload = { ...names, jti: names.sub, iat: 1, nats: { ...claims, version: 2 } };
  const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, payload]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
}

/** A server's configuration that trusts a new operator, and the text of a .creds file for a user under it. */
export function createOperator(): { config: string; creds: string } {
  const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
  const user = nkeys.createUser();
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, imports: -1, exports: -1, wildcards: true };
  const accounts = [system, account].map(
    (each) => `${each.getPublicKey()}: "${signJwt(operator, each, { type: "account", limits })}"`,
  );
  const block = (name: string, text: string): string =>
    `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  return {
    config: [
      `operator: "${signJwt(operator, operator, { type: "operator" })}"`,
      `system_account: ${system.getPublicKey()}`,
      "resolver: MEMORY",
      `resolver_preload: { ${accounts.join(", ")} }`,
    ].join("\n"),
    creds:
      block("NATS USER JWT", signJwt(account, user, { type: "user", ...unlimited })) +
      block("USER NKEY SEED", Buffer.from(user.getSeed()).toString()),
  };
}
