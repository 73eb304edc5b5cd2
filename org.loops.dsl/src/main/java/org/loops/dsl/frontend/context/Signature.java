package org.loops.dsl.frontend.context;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * What a caller needs to know of a function.
 *
 * @param sound whether the function is in the program: it and its callees have no errors
 * @param obstacle why no code can be made for it, which is an error only once an export function
 *     needs that code
 */
public record Signature(
    String name,
    Function.Kind kind,
    List<Variable> parameters,
    List<Type> results,
    Span declaration,
    boolean sound,
    Optional<Diagnostic> obstacle) {}
