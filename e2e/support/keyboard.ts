import { expect, type Locator, type Page } from '@playwright/test';

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let count = 0; count < 60 && !(await target.evaluate((found) => found.matches(':focus'))); count++)
    await page.keyboard.press('Tab');
  await expect(target).toBeFocused();
}
