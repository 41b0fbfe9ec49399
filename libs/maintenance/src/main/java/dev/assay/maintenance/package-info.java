/**
 * Compacts tables, expires their snapshots, checks their files and searches them for an erased person, for any layer.
 * It sees an engine only through its interface.
 */
package dev.assay.maintenance;
