/**
 * The copies of gold and platinum in PostgreSQL. Plain Java, used by gold-service alone. The building of models is
 * shared with silver, in libs/models.
 */
package dev.assay.gold;
