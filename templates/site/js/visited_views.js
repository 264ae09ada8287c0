/* Keeps the last few views that were shown, so that Back returns to the same place, with the same
 * rows unfolded. */

/** @typedef {{content: Node[], top: number}} VisitedView `top` is how far it was scrolled */

const KEPT_VIEWS = 8;

/**
 * By the key of their entries in the browser's history, the most recently shown last.
 * @type {Map<number, VisitedView>}
 */
const visitedViews = new Map();

/**
 * Returns the key of the present entry in the browser's history, and gives a new entry one.
 * @returns {number}
 */
function historyKey() {
  if (!history.state?.key) history.replaceState({ key: Math.random() }, "");
  return history.state.key;
}

/**
 * Frees the charts of a view that will not be shown again.
 * @param {Node[]} content
 */
function destroyCharts(content) {
  for (const node of content)
    if (node instanceof Element)
      for (const canvas of node.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
}

/**
 * @param {number} key
 * @param {VisitedView} view
 */
function keepView(key, view) {
  visitedViews.set(key, view);
  if (visitedViews.size > KEPT_VIEWS) forgetView([...visitedViews.keys()][0]);
}

/** @param {number} key */
function forgetView(key) {
  destroyCharts(visitedViews.get(key)?.content ?? []);
  visitedViews.delete(key);
}

/**
 * Takes out the view that was kept for a key, if any, with its menus as they were before it was left.
 * @param {number} key
 * @returns {VisitedView | undefined}
 */
function takeView(key) {
  const view = visitedViews.get(key);
  visitedViews.delete(key);
  for (const node of view?.content ?? [])
    if (node instanceof Element)
      for (const option of node.querySelectorAll("option"))
        option.selected = option.defaultSelected;
  return view;
}
