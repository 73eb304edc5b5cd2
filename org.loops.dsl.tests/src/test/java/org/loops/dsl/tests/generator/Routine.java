package org.loops.dsl.tests.generator;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** One function of a general program: writes its definition, and later each call of it. */
final class Routine {
  /** The most statements that one call may run. This also bounds the code after unrolling. */
  private static final int DEAREST_CALL = 400;

  private static final int REGISTERS_ACROSS_CALLS = 10;

  private final Script script;
  private final List<Local> globals;
  private final List<Routine> callees;
  private final List<Local> parameters = new ArrayList<>();
  private final List<Local> results = new ArrayList<>();
  private String name;
  private boolean inline;
  private boolean hasMemory;
  private int cost;
  private int registers;

  Routine(Script script, List<Local> globals, List<Routine> callees) {
    this.script = script;
    this.globals = globals;
    this.callees = List.copyOf(callees);
  }

  /** Two globals, a few functions, and the export function that uses them. */
  static void writeProgram(Script script) {
    Dice dice = script.dice();
    Type.Array table =
        new Type.Array(Type.Word.of(script.held(8 << dice.below(4))), dice.between(2, 8));
    Local array = Local.of(script.freshGlobal("table"), table, Storage.GLOBAL).readOnly();
    Local word = Local.of(script.freshGlobal("word"), script.word(), Storage.GLOBAL).readOnly();
    String cells =
        Stream.generate(() -> dice.bits(array.bits()).toString())
            .limit(table.length())
            .collect(Collectors.joining(", "));
    script.line("%s %s = {%s};", table, array, cells);
    script.line("%s %s = %s;", script.word(), word, dice.bits(script.bits()));
    // It has a frame, and a move of zero, yet must not touch the flags.
    script.line(
        "fn %s(reg %2$s x) -> reg %2$s { stack %2$s[2] s; s[1] = x; x = 0; s[0] = x; x = s[1]; return x; }",
        flagKeeper(script), script.word());
    List<Routine> routines = new ArrayList<>();
    for (int count = dice.below(4); count > 0; count--) {
      routines.add(new Routine(script, List.of(array, word), routines).writeHelper());
    }
    new Routine(script, List.of(array, word), routines).writeExport();
  }

  static String flagKeeper(Script script) {
    return script.name() + "_keep";
  }

  Script script() {
    return script;
  }

  void charge(int statements, int registersInUse) {
    cost += statements;
    registers = Math.max(registers, registersInUse);
  }

  private void writeExport() {
    Dice dice = script.dice();
    Local cells = Local.of("cells", new Type.Array(Type.Word.U32, 8), Storage.REG_PTR);
    parameters.add(cells);
    // ARM passes four arguments in registers.
    for (String word : script.isX86() ? List.of("x", "y", "z") : List.of("x", "z")) {
      parameters.add(
          Local.of(
              word,
              Type.Word.of(script.held(8 << dice.between(word.equals("x") ? 3 : 0, 3))),
              Storage.REG));
    }
    Local narrow = Iterables.getLast(parameters);
    script.line(
        "export fn %s(%s, reg %s memory) -> %s, reg %3$s, %s {",
        script.name(), declarations(), script.word(), cells.kind(), narrow.kind());
    script.line("reg %s hash = 0;", script.word());
    Scope scope = scope(true);
    Blocks blocks = new Blocks(scope);
    blocks.statements(dice.between(3, 9));
    blocks.close();
    parameters.subList(1, parameters.size()).forEach(blocks::observe);
    script.line("return cells, hash, %s;", narrow);
    script.line("}");
  }

  private Scope scope(boolean memory) {
    Stream<Local> values = parameters.stream().filter(each -> !isBool(each));
    return new Scope(this, Stream.concat(globals.stream(), values).toList(), memory);
  }

  private String declarations() {
    return parameters.stream()
        .map(each -> each.kind() + " " + each)
        .collect(Collectors.joining(", "));
  }

  private static boolean isBool(Local local) {
    return local.type() instanceof Type.Bool;
  }

  private Routine writeHelper() {
    Dice dice = script.dice();
    name = script.freshGlobal("f");
    inline = dice.oneIn(3);
    hasMemory = dice.oneIn(3);
    chooseSignature();
    String kinds = results.stream().map(each -> each.kind() + ", ").collect(Collectors.joining());
    script.line(
        "%sfn %s(%s%s) -> %sreg %s {",
        inline ? "inline " : "",
        name,
        declarations(),
        hasMemory ? ", reg " + script.word() + " memory" : "",
        kinds,
        script.word());
    script.line("reg %s hash = 1;", script.word());
    parameters.stream()
        .filter(Routine::isBool)
        .forEach(bool -> script.line("hash = 2 if %s;", bool));
    Scope scope = scope(hasMemory).nested(1);
    Blocks blocks = new Blocks(scope);
    blocks.statements(dice.between(0, 4));
    blocks.close();
    parameters.stream()
        .filter(each -> !isBool(each) && !results.contains(each) && !dice.oneIn(4))
        .forEach(blocks::observe);
    results.stream()
        .filter(Routine::isBool)
        .forEach(bool -> script.line("reg bool %s = %s;", bool, scope.terms().condition()));
    script.line(
        "return %shash;", results.stream().map(each -> each + ", ").collect(Collectors.joining()));
    script.line("}");
    return this;
  }

  /** The results are parameters in another order, but for arrays, which come first. */
  private void chooseSignature() {
    Dice dice = script.dice();
    List<Local> words = new ArrayList<>();
    for (int count = dice.between(1, 6); count > 0; count--) {
      Local parameter = parameter();
      if (parameter.isArrayInMemory() && parameter.writable()) {
        results.add(parameter);
      } else if (parameter.writable() && dice.toss()) {
        words.add(dice.between(0, words.size()), parameter);
      }
      parameters.add(parameter);
    }
    results.addAll(words);
    if (dice.oneIn(6)) {
      parameters.add(Local.of(script.fresh("b"), Type.BOOL, Storage.REG));
    }
    if (dice.oneIn(6)) {
      results.add(Local.of(script.fresh("b"), Type.BOOL, Storage.REG));
    }
  }

  private Local parameter() {
    Dice dice = script.dice();
    String fresh = script.fresh("p");
    Type.Word word = Type.Word.of(script.held(dice.oneOf(8, 16, 32, 32, 64, 64)));
    Local plain = Local.of(fresh, word, Storage.REG);
    Local pointer = Local.of(fresh, new Type.Array(word, dice.between(1, 4)), Storage.REG_PTR);
    return switch (dice.below(12)) {
      case 0, 1 -> pointer;
      case 2 -> pointer.readOnly();
      case 3 -> Local.of(fresh, new Type.Array(word, 2), Storage.REG);
      case 4 -> Local.of(fresh, Type.Word.of(script.held(dice.oneOf(128, 256))), Storage.REG);
      case 5 -> inline ? Local.of(fresh, Type.INT, Storage.INLINE).below(2) : plain;
      case 6 -> inline ? Local.of(fresh, dice.oneOf(word, pointer.type()), Storage.STACK) : plain;
      default -> dice.oneIn(3) ? plain.readOnly() : plain;
    };
  }

  /** Calls an earlier function, if one suits the scope. */
  void callSome(Scope scope) {
    List<Routine> suitable =
        callees.stream()
            .filter(each -> each.cost * scope.iterations() <= DEAREST_CALL)
            .filter(
                each ->
                    each.registers + scope.registers()
                        <= REGISTERS_ACROSS_CALLS - script.scarcity())
            .filter(each -> scope.hasMemory() || !each.hasMemory)
            .toList();
    if (!suitable.isEmpty()) {
      Routine callee = script.dice().among(suitable);
      charge(callee.cost * scope.iterations(), callee.registers + scope.registers());
      callee.writeCall(scope);
    }
  }

  private void writeCall(Scope scope) {
    Map<Local, String> arguments = new HashMap<>();
    StringBuilder lent = new StringBuilder();
    Scope extra = scope.with();
    for (Local parameter : parameters) {
      Scope free = scope.hiding(parameter.isArray() ? lent.toString() : "");
      arguments.put(parameter, argument(parameter, free));
      free.own().forEach(extra::add);
      lent.append(parameter.isArray() ? " " + arguments.get(parameter) : "");
    }
    Scope receiving = scope.hiding(lent.toString());
    List<String> targets = new ArrayList<>();
    for (Local result : results) {
      targets.add(result.isArray() ? arguments.get(result) : target(result, receiving));
    }
    Local hash = scope.declare(script.word(), Storage.REG);
    targets.add(hash.name());
    scope.line(
        "%s%s = %s(%s%s);",
        !inline && script.dice().oneIn(8) ? "#[inline] " : "",
        String.join(", ", targets),
        name,
        parameters.stream().map(arguments::get).collect(Collectors.joining(", ")),
        hasMemory ? ", memory" : "");
    results.stream()
        .filter(Routine::isBool)
        .forEach(bool -> scope.line("%s = 5 if %s;", hash, targets.get(results.indexOf(bool))));
    new Blocks(scope).observe(hash);
    new Blocks(receiving).close();
    new Blocks(extra).close();
  }

  private static String argument(Local parameter, Scope scope) {
    Terms terms = scope.terms();
    if (parameter.type() instanceof Type.Array type) {
      boolean whole = parameter.storage() != Storage.REG_PTR;
      Local array =
          scope
              .any(
                  each ->
                      (each.writable() || !parameter.writable())
                          && (whole
                              ? each.type().equals(type) && each.storage() == parameter.storage()
                              : each.isArrayInMemory()
                                  && each.bits() == parameter.bits()
                                  && each.length() >= type.length()))
              .orElseGet(
                  () ->
                      new ArrayStatements(scope)
                          .introduce(type, whole ? parameter.storage() : Storage.STACK));
      return whole ? array.name() : terms.slice(array, type.length());
    }
    if (parameter.type() instanceof Type.Word word) {
      return scope.dice().oneIn(3) ? terms.atLeast(word.bits()) : terms.atom(word.bits());
    }
    return isBool(parameter) ? terms.condition() : terms.fixedIndex(parameter.limit());
  }

  private String target(Local result, Scope scope) {
    if (isBool(result)) {
      return scope.declare(Type.BOOL, Storage.REG).name();
    }
    int bits =
        scope.dice().oneIn(5) ? Math.min(result.bits(), scope.terms().width()) : result.bits();
    // Working out an address may overwrite the flags.
    boolean givesBool = results.stream().anyMatch(Routine::isBool);
    String place = givesBool ? scope.terms().variable(bits).name() : scope.terms().place(bits);
    return scope.dice().oneIn(6) ? "_" : place;
  }
}
