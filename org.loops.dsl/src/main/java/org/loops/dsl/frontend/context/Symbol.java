package org.loops.dsl.frontend.context;

import java.util.Optional;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Variable;

/**
 * Something that a program declares. A file that is required in two namespaces gives two symbols
 * for each of its declarations.
 *
 * @param name as declared
 * @param qualifiedName with the namespaces around it; for a local variable, just its name
 * @param declaration the name in the declaration
 * @param extent the whole declaration
 * @param scope for a local variable, the text in which it can be named
 * @param detail the declaration as one line of Jasmin, with the value of a param
 * @param variable what stands for a variable or a global in the typed program
 */
public record Symbol(
    Kind kind,
    String name,
    String qualifiedName,
    Span declaration,
    Span extent,
    Optional<Span> scope,
    String detail,
    Optional<Variable> variable) {

  /** What a symbol names. */
  public enum Kind {
    NAMESPACE,
    TYPE,
    PARAM,
    GLOBAL,
    FUNCTION,
    PARAMETER,
    VARIABLE
  }

  public static String detailOf(Variable variable) {
    String bank = variable.isMmx() ? "#[mmx] " : "";
    return bank + variable.storage() + " " + variable.type() + " " + variable.name();
  }
}
