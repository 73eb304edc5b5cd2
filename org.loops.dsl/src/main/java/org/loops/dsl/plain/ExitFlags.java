package org.loops.dsl.plain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** The statements by which {@link ExitRemoval} keeps its state in the processor's flags. */
final class ExitFlags {
  /** One function's names for those flags, and the instructions that set them. */
  static final class Variables {
    private final Map<String, Variable> byName = new HashMap<>();

    private final Instructions instructions;

    Variables(Instructions instructions) {
      this.instructions = instructions;
    }

    private Place.Var get(String name, Span span) {
      return byName
          .computeIfAbsent(name, absent -> Variable.of(name, Type.BOOL, Storage.REG, span))
          .at(span);
    }
  }

  private final Variables variables;
  private final Site site;

  ExitFlags(Variables variables, Site site) {
    this.variables = variables;
    this.site = site.withAnnotations(Annotations.NONE);
  }

  /** The carry flag. */
  Place.Var exited() {
    return variables.get("exited", site.span());
  }

  /** The zero flag. */
  Place.Var finished() {
    return variables.get("finished", site.span());
  }

  List<Statement> set() {
    return instruction("STC", Map.of(Flag.CF, exited()));
  }

  List<Statement> clear() {
    return instruction("CLC", Map.of(Flag.CF, exited()));
  }

  /** Where the two sides are equal, this sets {@link #finished} and clears {@link #exited}. */
  List<Statement> compare(Expr.Binary sides) {
    Type.Word word = Operands.plain(sides.operandType());
    return instruction(
        "CMP_" + word.bits(),
        Map.of(Flag.CF, exited(), Flag.ZF, finished()),
        Values.as(word, sides.left()),
        Values.as(word, sides.right()));
  }

  /** Sets {@link #finished}, with the help of any word that has a value. */
  List<Statement> finish(Expr any) {
    Type.Word word = Operands.plain(any.type());
    return instruction(
        "TEST_" + word.bits(),
        Map.of(Flag.ZF, finished()),
        Values.as(word, any),
        Expr.word(0, word));
  }

  private List<Statement> instruction(String name, Map<Flag, Place> flags, Expr... inputs) {
    return List.of(variables.instructions.settingFlags(name, flags, List.of(inputs), site));
  }
}
