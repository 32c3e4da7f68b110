-- DropIndex
DROP INDEX "Run_parentId_idx";

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "isReplaced" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "slot" TEXT,
ADD COLUMN     "slotKey" TEXT,
ADD COLUMN     "slotLane" INTEGER,
ADD COLUMN     "slotLimit" INTEGER,
ADD COLUMN     "slotState" TEXT,
ADD COLUMN     "slotTurn" INTEGER,
ADD COLUMN     "workspaceOf" TEXT;

-- CreateIndex
CREATE INDEX "Run_parentId_idx" ON "Run"("parentId") WHERE ("parentId" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Run_slot_slotState_slotTurn_idx" ON "Run"("slot", "slotState", "slotTurn") WHERE ("slotState" IS NOT NULL);
