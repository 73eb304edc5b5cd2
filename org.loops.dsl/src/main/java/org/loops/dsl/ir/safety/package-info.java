/** What the source says of its own safety, and the alignments that callers must give. */
package org.loops.dsl.ir.safety;
