/** The lake's files behind one interface: a folder, or S3 with a local cache. It knows no table. */
package dev.assay.storage;
