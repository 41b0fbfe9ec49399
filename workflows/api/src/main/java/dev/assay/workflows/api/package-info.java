/** The interfaces of workflows and activities. They pass references, never rows. */
package dev.assay.workflows.api;
