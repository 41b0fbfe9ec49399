/** The process of gold-service: the log of builds, routes and activities. Nothing depends on it. */
package dev.assay.gold.app;
