// @ts-check
import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// These are older than the checks. Every other file is linted, and typed in JSDoc.
const unchecked = readFileSync(".ci/unchecked-javascript.txt", "utf8").trim().split(/\r?\n/);

/**
 * tsc would pass over a file without the comment, in silence.
 * @type {import("eslint").Rule.RuleModule}
 */
const tsCheck = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check"))
        context.report({ node, message: "Begin the file with // @ts-check." });
    },
  }),
};

export default [
  { ignores: [".venv/", "build/", "web/static/vendor/", ...unchecked] },
  js.configs.recommended,
  {
    // Safari 15.4 is the oldest browser that the pages are meant for.
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    plugins: { project: { rules: { "ts-check": tsCheck } } },
    rules: {
      "project/ts-check": "error",
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
