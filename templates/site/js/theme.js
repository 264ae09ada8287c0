/* The choice between the light and the dark theme, which the browser remembers. */

const THEME_KEY = "bstore-theme";

/**
 * Returns the browser's storage, or undefined if the visitor has blocked it.
 * @returns {Storage | undefined}
 */
function themeStorage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** Applies the theme that the visitor chose last, if any. */
function restoreTheme() {
  const theme = themeStorage()?.getItem(THEME_KEY);
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
}

/**
 * Creates the button that switches the theme.
 * @param {() => void} redraw
 * @returns {HTMLElement}
 */
function themeButton(redraw) {
  const change = () => {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    themeStorage()?.setItem(THEME_KEY, root.dataset.theme);
    redraw();
  };
  return populate(
    button("◐", change),
    { id: "theme", class: "quiet", "aria-label": "Switch between light and dark" },
    [],
  );
}
