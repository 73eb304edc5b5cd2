/**
 * Types calls, intrinsics and primitives, and matches their results with the left side of the
 * assignment, where flags may be named.
 */
package org.loops.dsl.frontend.operations;
