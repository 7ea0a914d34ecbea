import { parse, serialize } from "cookie";
import type { FastifyReply, FastifyRequest } from "fastify";
import { sessionMs } from "../signin/sessions.ts";
import { adminPath } from "./app.ts";

/** The provider's redirect is a cross-site navigation, which only a lax cookie survives. */
const cookies = {
  session: { name: "tandem_session", sameSite: "strict", maxAge: sessionMs / 1000 },
  attempt: { name: "tandem_sign_in", sameSite: "lax", maxAge: 600 },
} as const;

type Kind = keyof typeof cookies;

/** The server's address as the browser knows it, with no last slash. */
export function baseUrlOf({ headers }: FastifyRequest, publicUrl: string | undefined): string {
  return publicUrl ?? `${headers["x-forwarded-proto"] === "https" ? "https" : "http"}://${headers.host}`;
}

export const readCookie = ({ headers }: FastifyRequest, kind: Kind): string | undefined =>
  parse(headers.cookie ?? "")[cookies[kind].name] || undefined;

/** An empty value deletes it. */
export function setCookie(
  reply: FastifyReply,
  publicUrl: string | undefined,
  kind: Kind,
  value: string,
): void {
  const { name, sameSite, maxAge } = cookies[kind];
  const prefix = publicUrl ? new URL(publicUrl).pathname.replace(/\/$/, "") : "";
  const secure = baseUrlOf(reply.request, publicUrl).toLowerCase().startsWith("https:");
  const attributes = {
    path: prefix + adminPath,
    httpOnly: true,
    sameSite,
    secure,
    maxAge: value ? maxAge : 0,
  };
  reply.header("set-cookie", serialize(name, value, attributes));
}
