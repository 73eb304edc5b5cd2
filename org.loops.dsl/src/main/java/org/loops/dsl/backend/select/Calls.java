package org.loops.dsl.backend.select;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Both sides of a call. Which registers carry the words is for the allocator to say. */
final class Calls {
  private static final String RANDOM_BYTES = "__jasmin_syscall_randombytes__";

  private final Builder code;
  private final WordPatterns patterns;
  private final Selection selection;
  private boolean allSelected = true;

  Calls(Builder code, Selection selection) {
    this.code = code;
    this.patterns = code.patterns();
    this.selection = selection;
  }

  /** Whether no callee had an error. */
  boolean allSelected() {
    return allSelected;
  }

  void enter(Function function, List<Condition> boolParameters) {
    Iterator<Condition> conditions = boolParameters.iterator();
    List<Operand> parameters = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      if (parameter.type() instanceof Type.Bool) {
        code.bools()
            .set(parameter.at(parameter.declaration()), new BoolLocation.Tested(conditions.next()));
      } else {
        parameters.add(code.value(parameter));
      }
    }
    if (function.isExported()
        && code.options().convention().arguments(Value.banks(parameters)).isEmpty()) {
      throw tooMany(function, "arguments");
    }
    List<Operand> bools = boolParameters.stream().<Operand>map(Operand.Test::new).toList();
    code.emit(new Opcode.Enter(bools), parameters, List.of());
  }

  /** Gives where the bool results are. */
  List<BoolLocation> leave(Function function) {
    List<Operand> results = new ArrayList<>();
    List<BoolLocation> locations = new ArrayList<>();
    for (Function.Result result : function.results()) {
      if (result.type() instanceof Type.Word word) {
        results.add(inBank(result.value(), bankOf(result, function), word.bits()));
      } else {
        locations.add(code.bools().get(result.value(), code.site()));
      }
    }
    if (function.isExported()
        && code.options().convention().results(Value.banks(results)).isEmpty()) {
      throw tooMany(function, "results");
    }
    code.emit(
        new Opcode.Return(locations.stream().map(Calls::operand).toList()), List.of(), results);
    return locations;
  }

  private static Operand operand(BoolLocation bool) {
    return bool instanceof BoolLocation.Tested tested
        ? new Operand.Test(tested.condition())
        : new Operand.Immediate(((BoolLocation.Known) bool).value() ? 1 : 0);
  }

  /** Stands in for the bool results of a callee that has an error. */
  private static List<BoolLocation> anyLocations(Function function) {
    return Collections.nCopies(function.results().size(), new BoolLocation.Known(false));
  }

  private Bank bankOf(Function.Result result, Function function) {
    boolean mmx = result.value().variable().isMmx() && !function.isExported();
    return mmx ? Bank.MMX : code.bankFor(((Type.Word) result.type()).bits());
  }

  private Refusal tooMany(Function function, String what) {
    String message =
        "the %s of `%s` do not all fit the registers that the calling convention has for them";
    String cure = "pass some of them in memory, behind a pointer";
    return code.refusal(Code.BAD_SIGNATURE, message.formatted(what, function.name()), cure);
  }

  void call(Statement.Call call, List<Variable> dying) {
    Function function = selection.function(call.callee());
    List<Operand> arguments = new ArrayList<>();
    List<Expr> bools = new ArrayList<>();
    for (int index = 0; index < call.inputs().size(); index++) {
      Variable parameter = function.parameters().get(index);
      if (parameter.type() instanceof Type.Word word) {
        Bank bank = parameter.isMmx() ? Bank.MMX : code.bankFor(word.bits());
        arguments.add(inBank(call.inputs().get(index), bank, word.bits()));
      } else {
        bools.add(call.inputs().get(index));
      }
    }
    List<Condition> given = bools.isEmpty() ? List.of() : boolArguments(bools);
    Optional<Selection.Selected> callee = selection.select(call.callee(), given);
    allSelected &= callee.isPresent();
    if (callee.isPresent() && !callee.get().parameters().equals(given)) {
      convert(given, callee.get().parameters(), call);
    }
    dying.forEach(code.bools()::forget);
    boolean returnsBool =
        call.targets().stream().anyMatch(target -> target.type() instanceof Type.Bool);
    if (!bools.isEmpty() || returnsBool || !code.bools().isEmpty()) {
      selection.keepFlagsThrough(call.callee());
    }
    Results results = new Results(code);
    List<Operand> outputs = new ArrayList<>();
    for (int index = 0; index < call.targets().size(); index++) {
      Function.Result result = function.results().get(index);
      if (result.type() instanceof Type.Word word) {
        outputs.add(
            results.register(call.targets().get(index), bankOf(result, function), word.bits()));
      }
    }
    code.emit(new Opcode.Call(call.callee()), outputs, arguments);
    code.overwrite(callee.map(Selection.Selected::flagsWritten).orElse(Set.of()));
    Iterator<BoolLocation> locations =
        callee.map(Selection.Selected::results).orElse(anyLocations(function)).iterator();
    for (Place target : call.targets()) {
      if (target.type() instanceof Type.Bool) {
        code.bools().set(target, locations.next());
      }
    }
    results.store();
  }

  void randomBytes(Statement.Operation operation) {
    int bits = code.options().target().pointerBits();
    List<Operand> arguments = new ArrayList<>();
    for (Expr input : operation.inputs()) {
      Value register = code.temporary(bits);
      patterns.into(register, input, bits, Opcode.Reason.RENAMING);
      arguments.add(register);
    }
    Results results = new Results(code);
    code.emit(
        new Opcode.SystemCall(RANDOM_BYTES),
        List.of(results.register(operation.targets().get(0), bits)),
        arguments);
    code.overwrite(Set.copyOf(code.options().target().flags()));
    results.store();
  }

  private List<Condition> boolArguments(List<Expr> bools) {
    BoolPatterns conditions = patterns.conditions();
    if (bools.size() == 1) {
      return List.of(conditions.asCondition(conditions.evaluate(bools.get(0))));
    }
    List<Condition> given = new ArrayList<>();
    for (Expr bool : bools) {
      if (!(conditions.withoutCode(bool).orElse(null) instanceof BoolLocation.Tested tested)) {
        throw code.refusal(
            Code.FLAG_OVERWRITTEN,
            "several bools can be passed only if all are in the flags already");
      }
      given.add(tested.condition());
    }
    return given;
  }

  private void convert(List<Condition> given, List<Condition> wanted, Statement.Call call) {
    if (given.size() > 1) {
      throw code.refusal(
          Code.FLAG_OVERWRITTEN,
          "another call of `%s` passes these bools in other flags".formatted(call.callee()));
    }
    patterns.conditions().force(new BoolLocation.Tested(given.get(0)), wanted.get(0));
  }

  private Value inBank(Expr argument, Bank bank, int bits) {
    if (argument instanceof Place.Var whole
        && whole.variable().storage() == Storage.REG
        && code.value(whole.variable()).bank() == bank) {
      return code.value(whole.variable());
    }
    Value register = code.temporary(bank, bits);
    patterns.into(register, argument, bits, Opcode.Reason.RENAMING);
    return register;
  }
}
