/** What an engine does, and which one does it. An engine reads planned files and stages new ones; it never commits. */
package dev.assay.engine;
