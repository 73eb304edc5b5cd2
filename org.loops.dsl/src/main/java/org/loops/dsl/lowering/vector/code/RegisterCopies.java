package org.loops.dsl.lowering.vector.code;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.StreamAccesses;

/**
 * The registers that stand for variables in memory while vector code runs.
 *
 * <p>Only a register can point to the cells of a global, or to those behind a {@code stack ptr}.
 * And an iteration that loads a variable before its stores and sets it after them undoes what they
 * may do to it under misspeculation. Vector code does the same once, around all its blocks.
 */
final class RegisterCopies {
  private RegisterCopies() {}

  /** Adds the content between the copies into the registers and those back. */
  static void around(Iteration iteration, Consumer<CodeBuffer> content, CodeBuffer out) {
    Span span = out.span();
    Set<Variable> changed = new HashSet<>(iteration.stores() ? iteration.reloaded() : Set.of());
    iteration.streams().stream()
        .filter(StreamAccesses::writes)
        .forEach(each -> each.stream.array().ifPresent(changed::add));

    Map<Variable, Variable> proxies = new LinkedHashMap<>();
    for (AccessStream stream : iteration.accessed()) {
      stream
          .array()
          .filter(
              array ->
                  array.storage() == Storage.STACK_PTR
                      || (array.storage() == Storage.GLOBAL && !stream.base().terms().isEmpty()))
          .ifPresent(array -> proxies.put(array, pointer(array, changed.contains(array), span)));
    }
    for (Variable word : iteration.reloaded()) {
      if (!word.isArray() && changed.contains(word)) {
        proxies.put(word, Variable.of(word.name(), word.type(), Storage.REG, span));
      }
    }

    proxies.forEach((variable, proxy) -> out.assign(proxy.at(span), variable.at(span)));
    out.addAll(
        new Rewriter() {
          @Override
          public Variable variable(Variable variable) {
            return proxies.getOrDefault(variable, variable);
          }
        }.block(out.block(content)));
    proxies.forEach(
        (variable, proxy) -> {
          if (changed.contains(variable)) {
            out.assign(variable.at(span), proxy.at(span));
          }
        });
    iteration.renamed().forEach((name, array) -> out.assign(name.at(span), array.at(span)));
  }

  private static Variable pointer(Variable array, boolean isChanged, Span span) {
    boolean constant = !isChanged || array.isConstant();
    return new Variable("cells", array.type(), Storage.REG_PTR, constant, Annotations.NONE, span);
  }
}
