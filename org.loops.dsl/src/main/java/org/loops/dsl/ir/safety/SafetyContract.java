package org.loops.dsl.ir.safety;

import java.util.List;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;

/**
 * The {@code #[safety]} annotations of an export function, typed. In both lists of clauses a
 * parameter stands for its value at the call.
 *
 * @param results what {@code ensures} calls the function's results
 * @param faults what could not be read. Only the safety check reports these, as nothing else needs
 *     it
 */
public record SafetyContract(
    List<Clause> requires, List<Clause> ensures, List<Variable> results, List<Diagnostic> faults) {
  public static final SafetyContract NONE =
      new SafetyContract(List.of(), List.of(), List.of(), List.of());

  /** One of the parts that {@code &&} joins. */
  public sealed interface Clause {
    Span span();
  }

  /** A bool. */
  public record Holds(Expr condition, Span span) implements Clause {}

  /** {@code is_arr_init(array, offset, length)}, where the two {@code int}s count bytes. */
  public record HasValues(Place.Var array, Expr offset, Expr length, Span span) implements Clause {}

  /** {@code is_mem_init(address, length)}. Raw memory is the caller's, so it is not followed. */
  public record RawMemory(Span span) implements Clause {}
}
