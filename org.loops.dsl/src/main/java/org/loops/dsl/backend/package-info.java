/**
 * What all targets share of code generation: selection in {@code select}, stack frames in {@code
 * frames}, block layout here, and the output files in {@code emit}. A target implements {@code
 * BackEnd}, and through it the one or two small interfaces of each sub-package.
 */
package org.loops.dsl.backend;
