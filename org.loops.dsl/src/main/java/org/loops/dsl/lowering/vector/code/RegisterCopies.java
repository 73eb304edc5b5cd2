package org.loops.dsl.lowering.vector.code;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Iteration;

/**
 * Keeps copies of variables from memory in registers while vector code runs. A global with a
 * run-time index, or a {@code stack ptr}, needs a pointer in a register. And an iteration such as
 * {@code t = s; [p] = x; s = t;} repairs {@code s} if a misspeculated store hits it, so vector code
 * does the same once, around all its blocks.
 */
final class RegisterCopies {
  private RegisterCopies() {}

  /** Adds the content between the copies into the registers and those back. */
  static void around(Iteration iteration, Consumer<CodeBuffer> content, CodeBuffer out) {
    Span span = out.span();
    Set<Variable> changed = new HashSet<>(iteration.stores() ? iteration.reloaded() : Set.of());
    changed.addAll(iteration.storedArrays());

    Map<Variable, Variable> copies = new LinkedHashMap<>();
    for (AccessStream stream : iteration.accessed()) {
      Storage storage = stream.array().map(Variable::storage).orElse(Storage.REG);
      if (storage == Storage.STACK_PTR
          || (storage == Storage.GLOBAL && !stream.base().terms().isEmpty())) {
        Variable array = stream.array().orElseThrow();
        copies.put(array, pointer(array, changed.contains(array), span));
      }
    }
    for (Variable word : iteration.reloaded()) {
      if (!word.isArray() && changed.contains(word)) {
        copies.put(word, Variable.of(word.name(), word.type(), Storage.REG, span));
      }
    }

    copies.forEach((variable, copy) -> out.assign(copy.at(span), variable.at(span)));
    List<Statement> back =
        out.block(
            each -> {
              Maps.filterKeys(copies, changed::contains)
                  .forEach((variable, copy) -> each.assign(variable.at(span), copy.at(span)));
              iteration
                  .renamed()
                  .forEach((name, array) -> each.assign(name.at(span), array.at(span)));
            });
    out.addAll(
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> done) {
            Optional<Checkpoint> hint = Checkpoint.of(statement);
            done.add(hint.isEmpty() ? statement.map(this) : seenThrough(hint.get(), this, back));
          }

          @Override
          public Variable variable(Variable variable) {
            return copies.getOrDefault(variable, variable);
          }
        }.block(out.block(content)));
    out.addAll(back);
  }

  /** A checkpoint speaks of the plain loop's variables, so its view ends with the copies back. */
  private static Statement seenThrough(Checkpoint hint, Rewriter copies, List<Statement> back) {
    List<Statement> view = new ArrayList<>(copies.block(hint.view()));
    view.addAll(back);
    return hint.withView(view).toStatement();
  }

  private static Variable pointer(Variable array, boolean isChanged, Span span) {
    boolean constant = !isChanged || array.isConstant();
    return new Variable("cells", array.type(), Storage.REG_PTR, constant, Annotations.NONE, span);
  }
}
