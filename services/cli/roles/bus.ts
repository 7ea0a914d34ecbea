import { accessSync, constants } from "node:fs";
import { type Bus, openBus } from "#infra/nats/bus";
import type { Credentials, TlsFiles } from "#infra/nats/dialling";
import type { RoleName } from "#proto/bus/subjects";
import { TandemError } from "#proto/errors";
import type { Settings } from "../settings/table.ts";
import { say } from "../terminal/output.ts";

export type BusSettings = Partial<Pick<Settings, keyof Settings & `nats${string}`>>;

const wrong = (message: string): TandemError => new TandemError("invalid-setting", message);

function credentialsOf(settings: BusSettings, role: RoleName): Credentials | undefined {
  const { natsUser, natsPassword, natsToken, natsCredsFile } = settings;
  if ([natsPassword, natsToken, natsCredsFile].filter(Boolean).length > 1)
    throw wrong("Give only one of natsPassword, natsToken and natsCredsFile.");
  if (natsPassword) return { user: natsUser ?? role, password: natsPassword };
  if (natsUser) throw wrong("natsUser needs natsPassword.");
  if (natsToken) return { token: natsToken };
  return natsCredsFile ? { credsFile: natsCredsFile } : undefined;
}

function tlsOf({
  natsCaFile: caFile,
  natsCertFile: certFile,
  natsKeyFile: keyFile,
}: BusSettings): TlsFiles | undefined {
  if (!certFile !== !keyFile) throw wrong("natsCertFile and natsKeyFile go together.");
  return caFile || certFile ? { caFile, certFile, keyFile } : undefined;
}

function checkFiles(settings: BusSettings): void {
  for (const name of ["natsCredsFile", "natsCaFile", "natsCertFile", "natsKeyFile"] as const) {
    const path = settings[name];
    try {
      if (path) accessSync(path, constants.R_OK);
    } catch (cause) {
      const why =
        (cause as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : "it is not readable";
      throw new TandemError("file-unreadable", `Cannot read ${name} ${path}: ${why}.`, { cause });
    }
  }
}

/** Returns at once, connects in the background, and reconnects until it is closed. */
export function openRoleBus(
  settings: BusSettings,
  role: RoleName,
  log: (message: string) => void = say,
): Bus {
  if (!settings.natsUrl) throw wrong(`The ${role} needs NATS: give --nats-url or TANDEM_NATS_URL.`);
  checkFiles(settings);
  const servers = settings.natsUrl.split(",");
  return openBus({
    servers,
    role,
    credentials: credentialsOf(settings, role),
    tls: tlsOf(settings),
    say: log,
  });
}
