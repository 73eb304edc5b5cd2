package org.loops.dsl.backend.emit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.ArgumentAlignments;

/**
 * What callers must know of a program's export functions, in whatever language they are told.
 *
 * @param features by function; empty if no code was made
 * @param pointers the word parameters that are to be declared as pointers
 */
public record ExportedApi(
    Program program,
    ExportSymbols symbols,
    ArgumentAlignments alignments,
    Map<String, List<Feature>> features,
    Map<Variable, Pointer> pointers) {

  /** A word through which a function reaches raw memory, within a range such as {@code [0, n)}. */
  public record Pointer(boolean isWritten, String range) {}

  List<Function> functions() {
    return program.functions().stream().filter(Function::isExported).toList();
  }

  List<Feature> featuresOf(Function function) {
    return features.getOrDefault(function.name(), List.of());
  }

  Optional<Pointer> pointer(Variable parameter) {
    return Optional.ofNullable(pointers.get(parameter));
  }

  static List<Type> parameterTypes(Function function) {
    return function.parameters().stream().map(Variable::type).toList();
  }

  /** A returned pointer is one of the arguments, and no result to the caller. */
  static List<Type.Word> results(Function function) {
    return function.results().stream()
        .map(Function.Result::type)
        .filter(Type.Word.class::isInstance)
        .map(Type.Word.class::cast)
        .toList();
  }

  static boolean passesVectors(Function function) {
    return Stream.concat(parameterTypes(function).stream(), results(function).stream())
        .anyMatch(Type::isVector);
  }

  /** The callers' vector types promise an alignment that a Jasmin array does not ask for. */
  static Type.Array asDeclared(Type.Array array) {
    return Type.isVector(array.element()) ? new Type.Array(Type.Word.U8, array.bytes()) : array;
  }

  /** What no type says, in sentences that call the parameters by these names. */
  List<String> conditions(
      Function function,
      List<String> names,
      java.util.function.Function<Feature, String> spelling) {
    List<String> conditions = new ArrayList<>();
    if (!featuresOf(function).isEmpty()) {
      String needs = featuresOf(function).stream().map(spelling).collect(joining(", "));
      conditions.add("The processor must have " + needs + ".");
    }
    for (int index = 0; index < names.size(); index++) {
      Variable parameter = function.parameters().get(index);
      String name = names.get(index);
      pointer(parameter)
          .ifPresent(
              found ->
                  conditions.add("%s must cover the bytes %s.".formatted(name, found.range())));
      addAlignment(name, alignments.of(function, parameter), conditions);
      alignments
          .ofCells(function, parameter)
          .forEach((cell, bytes) -> addAlignment(name + "[" + cell + "]", bytes, conditions));
    }
    return conditions;
  }

  private static void addAlignment(String pointer, int bytes, List<String> conditions) {
    if (bytes > 1) {
      conditions.add("%s must be aligned to %d bytes.".formatted(pointer, bytes));
    }
  }
}
