import { expect, test } from "vitest";
import { betterLiteral } from "../../server/src/types/literals";
import { DATE } from "../../server/src/types/type";

test("a date is accepted if the calendar has that day", () => {
  for (const year of [1900, 2000, 2023, 2024])
    for (let month = 0; month <= 13; month++)
      for (let day = 0; day <= 32; day++) {
        const date = new Date(Date.UTC(year, month - 1, day));
        const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
        const text = `${year}-${month}-${day}`;
        expect(betterLiteral(text, DATE) === undefined, text).toBe(exists);
      }
});
