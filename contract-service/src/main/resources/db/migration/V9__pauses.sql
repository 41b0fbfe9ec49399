-- NULL for a schedule that an earlier release made, until Temporal has said whether it is paused.
ALTER TABLE schedules ADD COLUMN paused boolean;
ALTER TABLE schedules ALTER paused SET DEFAULT false;
UPDATE schedules SET paused = false WHERE definition = '';
