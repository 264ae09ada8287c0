import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "benchmarks/build/", "templates/site/vendor/", "**/.bstore/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["templates/site/js/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    // The scripts share their top-level names, which tsc checks across files.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["tests/**/*.mjs", "benchmarks/**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
