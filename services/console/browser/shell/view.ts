import type { Session } from "#proto/admin/session";
import type * as caller from "#proto/caller";
import { serverRoot } from "../server/api.ts";

/** Held to the contract by its type alone: importing the value would bundle zod, whose `eval` the page forbids. */
export const defaultTenant: typeof caller.defaultTenant = "default";

/** What every page is given. */
export type View = {
  session: Session;
  admin: NonNullable<Session["admin"]>;
  /** The name of the chosen tenant. */
  tenant: string;
  /** Shows a short confirmation, and reads it out. */
  announce(message: string): void;
};

/** Where editors and webhooks reach the server, with no slash at the end. */
export const publicUrlOf = (session: Session): string =>
  (session.publicUrl ?? serverRoot.href).replace(/\/+$/, "");

/** What a page gives a dialog that changes something. `onChange` loads the page's data again. */
export type Changing = { view: View; onChange(): void; onClose(): void };
