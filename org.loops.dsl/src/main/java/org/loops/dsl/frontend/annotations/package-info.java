/**
 * Reads annotations into values and checks them against {@code KnownAnnotation}. {@code
 * ContractReader} types the conditions of {@code #[safety]}.
 */
package org.loops.dsl.frontend.annotations;
