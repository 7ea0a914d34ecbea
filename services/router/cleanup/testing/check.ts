import { expect, it } from "vitest";
import { siteAt } from "../../syntax/testing/editor.ts";
import type { Rule, Setting } from "../rule.ts";

export type Case = { editor: string; model: string; shown: string; language?: string } & Partial<
  Omit<Setting, "site">
>;

/** Declares a test of one rule for each named case. */
export function check(rule: Rule, cases: Record<string, Case>): void {
  it.each(Object.entries(cases))("%s", (_, { editor, model, shown, language, ...setting }) => {
    const site = siteAt(editor, language);
    expect(rule(model, { site, sawSuffix: true, ends: "with-line", ...setting })).toBe(shown);
  });
}
