import type { Session } from "#proto/admin/session";
import { serverRoot } from "../server/api.ts";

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
