-- What the first release wrote to PostgreSQL, with a lease and a TTL of a century.
-- The end of the crashed run's lease was moved to the year 2000.
CREATE TABLE public.idempotency_keys (
    id bytea NOT NULL,
    format integer NOT NULL,
    fingerprint bytea NOT NULL,
    token bytea NOT NULL,
    took_over boolean NOT NULL,
    lease_end timestamp with time zone NOT NULL,
    expiry timestamp with time zone NOT NULL,
    result bytea
);
INSERT INTO public.idempotency_keys VALUES ('\x08db86b27aea337567629c30767d17c67a326791d36d6bacbceae83c5d5760bb', 1, '\x40d357f6b0ddfb4b2b9cf8b3a87f76a8d829ec339a04c3f22747048e09c24c6c', '\x26509b6144553d571283d18d833e014b', false, '2027-01-02 12:11:53.965965+00', '2126-12-09 12:11:23.968159+00', '\x72656365697074084c6f636174696f6e010a2f636861726765732f31000000000000000700c9');
INSERT INTO public.idempotency_keys VALUES ('\x40dfb0720c345d629ce153b2f056a8e99c695ae20502a8296cede0464ff99f6c', 1, '\x40d357f6b0ddfb4b2b9cf8b3a87f76a8d829ec339a04c3f22747048e09c24c6c', '\x4e19d04fc695cac8f0ca7403300c05ee', false, '2027-01-02 12:11:53.968358+00', '2126-12-09 12:11:23.971596+00', '\x69747320726573706f6e7365207761732073747265616d6564206f7220746f6f206c617267652c20616e6420776173206e6f74206b65707400000000000000380000');
INSERT INTO public.idempotency_keys VALUES ('\x491b31dd6a265023cf7a6de7b3a78b84c1ab68dc623c7bba894a0465a91c42bb', 1, '\x096d78415ea75a7371093013295b5fd5015c7a2a644bd77d8fae439279e733ee', '\x24bcdb6d0fd6bbe23166d71596a08e7e', false, '2027-01-02 12:11:53.973143+00', '2126-12-09 12:11:23.979333+00', '\x70617263656c000000000000000600c8');
INSERT INTO public.idempotency_keys VALUES ('\x93d24322ee2d5e6db9682e2a3c3da50c0f93b60ec2b2e82e4193270a96d5dadd', 1, '\x40d357f6b0ddfb4b2b9cf8b3a87f76a8d829ec339a04c3f22747048e09c24c6c', '\x3f9d143ad8c24bb1650bab4423353b10', false, '2126-12-09 12:11:23.983454+00', '2226-11-15 12:11:23.983454+00', NULL);
INSERT INTO public.idempotency_keys VALUES ('\xf524bef1d98d93b761109686c72f367fc68dec02213e6a490588c85fb1167c5d', 1, '\x40d357f6b0ddfb4b2b9cf8b3a87f76a8d829ec339a04c3f22747048e09c24c6c', '\x109552fc377782d05f272711e4f2cc5c', false, '2000-01-02 12:11:23.985209+00', '2126-12-09 12:11:23.985209+00', NULL);
ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (id);
CREATE INDEX idempotency_keys_expiry_idx ON public.idempotency_keys USING btree (expiry);
