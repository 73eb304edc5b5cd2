package org.loops.dsl.x86.emit;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Describes a program's export functions in JSON, for tools that generate bindings. */
public final class ExportInfo {
  private ExportInfo() {}

  public static String json(Program program) {
    JsonArray functions = new JsonArray();
    program.functions().stream()
        .filter(Function::isExported)
        .forEach(function -> functions.add(function(function)));
    JsonObject root = new JsonObject();
    root.addProperty("architecture", "x86-64");
    root.add("functions", functions);
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(root) + "\n";
  }

  /** The alignment in bytes that the function asks of a pointer argument. */
  static int alignment(Function function, Variable parameter) {
    return function
        .site()
        .annotations()
        .get("required_alignment", Annotations.Group.class)
        .flatMap(group -> group.members().get(parameter.name(), Annotations.Size.class))
        .map(size -> size.bits() / 8)
        .orElse(1);
  }

  private static JsonObject function(Function function) {
    JsonArray parameters = new JsonArray();
    for (Variable parameter : function.parameters()) {
      JsonObject entry = value(parameter.name(), parameter.type(), parameter.annotations());
      if (parameter.isArray()) {
        entry.addProperty("writable", !parameter.isConstant());
        entry.addProperty("alignment", alignment(function, parameter));
      }
      parameters.add(entry);
    }
    JsonArray results = new JsonArray();
    for (Function.Result result : function.results()) {
      results.add(value(result.value().variable().name(), result.type(), result.annotations()));
    }
    JsonObject entry = new JsonObject();
    entry.addProperty("name", function.name());
    entry.addProperty("symbol", function.symbol());
    entry.add("parameters", parameters);
    entry.add("results", results);
    entry.add("annotations", annotations(function.site().annotations()));
    return entry;
  }

  private static JsonObject value(String name, Type type, Annotations annotations) {
    JsonObject entry = new JsonObject();
    entry.addProperty("name", name);
    entry.addProperty("type", type.toString());
    entry.add("annotations", annotations(annotations));
    return entry;
  }

  private static JsonObject annotations(Annotations annotations) {
    JsonObject members = new JsonObject();
    annotations.all().forEach(each -> members.add(each.name(), annotation(each.value())));
    return members;
  }

  private static JsonElement annotation(Annotations.Value value) {
    if (value instanceof Annotations.Group group) {
      return annotations(group.members());
    }
    if (value instanceof Annotations.Count count) {
      return new JsonPrimitive(count.value());
    }
    if (value instanceof Annotations.Size size) {
      return new JsonPrimitive("u" + size.bits());
    }
    if (value instanceof Annotations.Text text) {
      return new JsonPrimitive(text.value());
    }
    return value instanceof Annotations.Verbatim verbatim
        ? new JsonPrimitive(verbatim.source())
        : new JsonPrimitive(true);
  }
}
