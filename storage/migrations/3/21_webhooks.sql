-- hideWebhookAddresses fills these in.
ALTER TABLE _webhook RENAME COLUMN url TO name;
ALTER TABLE _webhook ADD COLUMN pattern TEXT NOT NULL DEFAULT '';
