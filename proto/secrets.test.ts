import { describe, expect, it } from "vitest";
import { isSecretPath, redactSecrets } from "./secrets.ts";

describe("isSecretPath", () => {
  it.each([
    ".env",
    "app/.env.local",
    "deploy/prod.env",
    ".envrc",
    ".env.bak",
    "C:\\app\\.ENV",
    "file:///c%3A/app/%2Eenv?a=1#b",
    "untitled:.env",
    "certs/server.key",
    "/home/a/.ssh/config",
    "id_ed25519",
    "/home/a/.aws/credentials",
    "/home/a/.kube/config",
    ".npmrc",
    "config/secrets.prod.yaml",
    "client_secret_12.json",
    "prod.tfvars",
  ])("refuses %s", (path) => expect(isSecretPath(path)).toBe(true));

  it.each([
    ".env.example",
    ".env.local.sample",
    "example.env",
    "src/env.ts",
    "src/secrets.ts",
    "credentials.go",
    "id_rsa.pub",
    ".env/lib/site.py",
    "environment.yml",
    "keyboard.json",
    "file:///100%/a.py",
    "",
  ])("allows %j", (path) => expect(isSecretPath(path)).toBe(false));
});

// Built in pieces, so that no scanner takes this file for a leak.
const random = "a1B2c3D4e5F6".repeat(3);
const keyLine = "MIIEvQ+b".repeat(8);
const begin = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
const end = begin.replace("BEGIN", "END");

describe("redactSecrets", () => {
  it.each([
    ['login("◆");', `ghp${"_"}${random}`],
    ["id = ◆", `AKIA${"A1B2".repeat(4)}`],
    ["new Client('◆')", `sk${"-"}proj-${random}`],
    ["// ◆", `xoxb${"-"}123-${random}`],
    ["jwt(◆)", `eyJ${random}.eyJ${random}.${random}`],
    ["postgres://app:◆@db/app", "hunter2"],
    ['{ Authorization: "Bearer ◆" }', random],
    ["DB_PASSWORD=◆\nPORT=80", "correcthorse"],
    ['const apiKey: string = "◆";', random],
    ['{"client_secret": "◆"}', "opensesame"],
    ['ACCESS_TOKEN = "◆"', random],
    ["aws_secret_access_key = ◆", `${random}/+ab`],
    ["  password: ◆\n", "hunter2024"],
    [`${begin}\n◆\n${end}\nnext()`, `${keyLine}\nab==`],
    [`◆\n${end}`, `${keyLine}\n${keyLine}\nab==`],
  ])("redacts %j", (code, secret) => {
    expect(redactSecrets(code.replace("◆", secret))).toBe(code.replace("◆", "REDACTED"));
  });

  it("redacts a key that is cut off", () => {
    expect(redactSecrets(`${begin}\n${keyLine}`)).toBe(`${begin}\nREDACTED\n`);
  });

  it.each([
    "const token = lexer.nextToken();",
    "password = request_password",
    'token = "identifier"',
    'PASSWORD = "password"',
    "secret = base64encode(value)",
    "API_KEY=$OTHER_KEY",
    "url = f'postgres://app:{password}@db'",
    '<div class="sk-fading-circle-wrapper">',
    `sha256 = "${"0f".repeat(32)}"`,
    `text.startsWith("${begin}");\nnext();`,
  ])("leaves %j", (code) => expect(redactSecrets(code)).toBe(code));

  it.each(["token=", "eyJ", "://a:", "sk-", begin])("gets through a megabyte of %j", (unit) => {
    const text = `${unit.repeat(1_000_000 / unit.length)}(`;
    expect(redactSecrets(text)).toBe(text);
  });
});
