import { InvalidArgumentError } from "commander";
import type { Kind } from "./values.ts";

/** Reads a flag that is not a setting, as commander's parser for it. */
export function reader<T>(kind: Kind<T>): (text: string) => T {
  return (text) => {
    const value = kind.read(text, "");
    if (value !== undefined) return value;
    throw new InvalidArgumentError(`It must be ${kind.expected}.${kind.hint?.(text) ?? ""}`);
  };
}
