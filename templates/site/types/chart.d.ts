// For the type checker: the vendored bundle defines this global.
declare const Chart: typeof import("chart.js").Chart;
