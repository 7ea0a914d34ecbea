import { metrics } from "@opentelemetry/api";
import { measureWith } from "#proto/metrics";

export const measure = measureWith(() => metrics.getMeterProvider());
