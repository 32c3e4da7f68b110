-- AlterTable
ALTER TABLE "Name" ADD COLUMN     "formerEmail" TEXT;
