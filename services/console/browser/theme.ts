import { applyTheme, storedTheme } from "./shell/theme-choice.ts";

applyTheme(storedTheme());
