import { setGlobalErrorHandler } from "@opentelemetry/core";
import { OTLPMetricExporter as GrpcExporter } from "@opentelemetry/exporter-metrics-otlp-grpc";
import { OTLPMetricExporter as JsonExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { defaultResource, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { type MetricReader, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { following } from "./context.ts";

/** What is sent. The SDK reads where to, and how, from the standard variables. */
export type Exports = { traces: boolean; metrics?: { protocol: string; intervalMs: number } | undefined };
export type Identity = { role: string; version: string; instance: string };

const complaintGapMs = 60_000;

function pushMetrics({ protocol, intervalMs }: NonNullable<Exports["metrics"]>): MetricReader {
  const Exporter =
    protocol === "grpc" ? GrpcExporter : protocol === "http/json" ? JsonExporter : ProtobufExporter;
  return new PeriodicExportingMetricReader({ exporter: new Exporter(), exportIntervalMillis: intervalMs });
}

/** A message may hold the collector's URL, and a password in it. */
function describe(error: unknown): string {
  const { code, message = "" } = error as { code?: unknown; message?: string };
  if (typeof code === "number") return `the collector answered with status ${code}`;
  return /\bE[A-Z_]{4,}\b/.exec(`${code} ${message}`)?.[0] ?? "the collector did not take it";
}

/** Starts the whole SDK, and returns what sends the rest and stops it. That never rejects. */
export function startExporting(
  { traces, metrics }: Exports,
  { role, version, instance }: Identity,
  scraper: MetricReader,
  warn: (message: string) => void,
): () => Promise<void> {
  let complainedMs = Number.NEGATIVE_INFINITY;
  const complain = (error: unknown): void => {
    if (performance.now() - complainedMs < complaintGapMs) return;
    complainedMs = performance.now();
    warn(`Telemetry is being lost: ${describe(error)}.`);
  };
  setGlobalErrorHandler(complain);

  const sdk = new NodeSDK({
    resource: defaultResource().merge(
      resourceFromAttributes({
        "service.name": role === "serve" ? "tandem" : `tandem-${role}`,
        "service.version": version,
        "service.instance.id": instance,
      }),
    ),
    // The process's detector would export the command line, with its keys and paths.
    resourceDetectors: [envDetector],
    ...following,
    // Left out, each of these three would default to OTLP.
    metricReaders: metrics ? [scraper, pushMetrics(metrics)] : [scraper],
    logRecordProcessors: [],
    ...(!traces && { spanProcessors: [] }),
  });
  sdk.start();
  return () => sdk.shutdown().catch(complain);
}
