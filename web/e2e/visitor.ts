import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const MOST_KEYS = 150;

/** The key that takes the focus one step towards the element, or null if it is there. Runs in the page. */
function keyTowards(target: Element): string | null {
  const active = document.activeElement ?? document.body;
  if (active === target) return null;
  const group = target.matches("[role=tab], [type=radio]") && target.closest("[role=tablist], fieldset");
  const ahead = active.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (group && group.contains(active)) return ahead ? "ArrowRight" : "ArrowLeft";
  const tab = ahead ? "Tab" : "Shift+Tab";
  return active.closest(".monaco-editor") ? `Escape ${tab}` : tab;
}

/** Someone using the app: by touch on a phone, and by the keyboard alone on a desktop. */
export class Visitor {
  constructor(
    readonly page: Page,
    readonly onPhone: boolean,
  ) {}

  /** The open dialog, or else the page. */
  private get scope(): Locator {
    return this.page.locator("[role=dialog], body:not(:has([role=dialog]))").last();
  }

  private async reach(target: Locator): Promise<void> {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < MOST_KEYS; presses++) {
      const keys = await target.evaluate(keyTowards);
      if (!keys) return;
      for (const key of keys.split(" "))
        await this.page.keyboard.press(key, { delay: key.startsWith("Arrow") ? 30 : 0 });
    }
    throw new Error(`The keyboard does not reach ${target}`);
  }

  async activate(target: Locator, key = "Enter"): Promise<void> {
    if (this.onPhone) return target.tap();
    await this.reach(target);
    await this.page.keyboard.press(key);
  }

  private named(role: Parameters<Page["getByRole"]>[0], name: string | RegExp, within = this.scope): Locator {
    return within.getByRole(role, { name, exact: true }).first();
  }

  press = (name: string | RegExp, within?: Locator) => this.activate(this.named("button", name, within));
  follow = (name: string | RegExp, within?: Locator) =>
    this.activate(this.named("link", name, within ?? this.page.getByRole("main")));
  openTab = (name: string | RegExp) => this.activate(this.named("tab", name));
  tick = (name: string | RegExp) => this.activate(this.named("checkbox", name).or(this.named("radio", name)), "Space");
  row = (text: string | RegExp) => this.page.getByRole("row").filter({ hasText: text }).first();

  async go(name: string): Promise<void> {
    if (this.onPhone) await this.press("Menu");
    await this.follow(name, this.page.getByRole("navigation", { name: "Main" }));
  }

  async fill(label: string, text: string, within = this.scope): Promise<void> {
    const field = within.getByLabel(label, { exact: true }).and(this.page.locator("input, textarea")).first();
    await (this.onPhone ? field.tap() : this.reach(field));
    await field.fill(text);
  }

  async choose(label: string, option: string): Promise<void> {
    const field = this.named("combobox", label);
    if (!this.onPhone) await this.reach(field);
    await field.selectOption({ label: option });
  }

  /** Replaces the text of a code editor: Monaco on a desktop, where it is pasted, and the textarea on a phone. */
  async writeCode(title: string, code: string): Promise<void> {
    if (this.onPhone) return this.fill(title, code);
    await this.reach(this.page.locator(".monaco-editor").getByRole("textbox", { name: title }));
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), code);
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.press("Control+v");
  }

  async signIn(email: string, password: string): Promise<void> {
    if (!this.page.url().endsWith("/login")) await this.page.goto("/login");
    await this.fill("Email", email);
    await this.fill("Password", password);
    await this.press("Sign in", this.page.getByRole("main"));
    await expect(this.page).not.toHaveURL(/login$/);
  }

  async signOut(): Promise<void> {
    if (this.onPhone) await this.press("Menu");
    await this.press("Sign out");
    await this.isAt("Sign in");
  }

  /** Prepares something through the API, as whoever is signed in. */
  async post(path: string, data?: object) {
    const { csrf_token } = await (await this.page.request.get("/api/auth/me")).json();
    return (
      await this.page.request.post(path, { data, headers: { "X-CSRF-Token": csrf_token }, failOnStatusCode: true })
    ).json();
  }

  /** Reads the link that a dialog shows, and closes it. */
  async takeLink(): Promise<string> {
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.press("Done");
    return link;
  }

  sees = (text: string | RegExp) => expect(this.scope.getByText(text).filter({ visible: true }).first()).toBeVisible();
  isAt = (heading: string | RegExp) =>
    expect(this.page.getByRole("heading", { level: 1, name: heading })).toBeVisible();

  /** Holds what is on screen to WCAG AA in both themes, and to the screen's width. */
  async audit(name: string): Promise<void> {
    const { page } = this;
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    await expect(page.getByText("This could not be loaded")).toHaveCount(0);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
      // The themes differ in colour alone.
      const { violations } = await (
        colorScheme === "light" ? axe.withTags(WCAG_AA) : axe.withRules(["color-contrast", "link-in-text-block"])
      ).analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
      await this.photograph(`${name}-${colorScheme}`);
    }
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, `the width of ${name}`).toBeLessThanOrEqual(page.viewportSize()!.width);
  }

  private async photograph(name: string): Promise<void> {
    const folder = process.env.TEST_SCREENSHOTS;
    if (!folder) return;
    const fullPage = (await this.page.getByRole("dialog").count()) === 0;
    await this.page.screenshot({
      path: `${folder}/${this.onPhone ? "phone" : "desktop"}-${name}.png`,
      fullPage,
      style: ".toasts, .skip { display: none }",
    });
  }
}
