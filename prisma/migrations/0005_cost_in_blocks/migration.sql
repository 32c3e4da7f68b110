-- Blocks now hold the cost of each run. They are packed again on the next reading.
DELETE FROM "RunBlock";
