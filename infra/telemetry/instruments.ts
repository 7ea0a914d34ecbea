import { metrics } from "@opentelemetry/api";
import type { Tier } from "#proto/completion";
import { type Labels, type MetricName, measureWith, metricTable, telemetryScope } from "#proto/metrics";
import { TierStatus } from "#proto/pool";

export const measure = measureWith(() => metrics.getMeterProvider());

type Observe = (value: number, labels?: Labels) => void;

/** For a figure that is read when metrics are collected. Without telemetry it does nothing. */
export function watch(name: MetricName, read: (observe: Observe) => void | Promise<void>): void {
  const meter = metrics.getMeter(telemetryScope);
  const { kind, help: description } = metricTable[name];
  const instrument =
    kind === "counter"
      ? meter.createObservableCounter(name, { description })
      : meter.createObservableGauge(name, { description });
  instrument.addCallback((result) => read((value, labels) => result.observe(value, labels)));
}

export function watchProcess(build: { role: string; version: string }): void {
  watch("tandem_build_info", (observe) => observe(1, build));
  watch("process_cpu_seconds_total", (observe) => {
    const { user, system } = process.cpuUsage();
    observe((user + system) / 1e6);
  });
  watch("process_resident_memory_bytes", (observe) => observe(process.memoryUsage.rss()));
  watch("process_start_time_seconds", (observe) => observe(performance.timeOrigin / 1000));
  watch("nodejs_heap_used_bytes", (observe) => observe(process.memoryUsage().heapUsed));
  watch("nodejs_event_loop_busy_seconds_total", (observe) =>
    observe(performance.eventLoopUtilization().active / 1000),
  );
}

export function watchTier(tier: Tier, status: () => Promise<TierStatus>): void {
  watch("tandem_tier_state", async (observe) => {
    const now = (await status()).state;
    for (const state of TierStatus.shape.state.options) observe(Number(state === now), { tier, state });
  });
}
