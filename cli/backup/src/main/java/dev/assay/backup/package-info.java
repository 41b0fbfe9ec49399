/** Works on the database and the lake directly, as their administrator, since no service may see all of either. */
@NullMarked
package dev.assay.backup;

import org.jspecify.annotations.NullMarked;
