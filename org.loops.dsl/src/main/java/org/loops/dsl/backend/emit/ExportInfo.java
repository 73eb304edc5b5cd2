package org.loops.dsl.backend.emit;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.ArgumentAlignments;

/**
 * Describes a program's export functions in JSON, for tools that generate bindings. jasminc's
 * fields stand beside loopc's own, which say more.
 */
public final class ExportInfo {
  /** A {@code param}, under its qualified name. The components are its fields in JSON. */
  public record Param(String name, String expr) {}

  private ExportInfo() {}

  public static String json(String architecture, ExportedApi exports, List<Param> params) {
    JsonArray functions = new JsonArray();
    exports.functions().forEach(function -> functions.add(function(function, exports)));
    JsonObject root = new JsonObject();
    root.addProperty("architecture", architecture);
    root.addProperty("arch_target", architecture);
    root.add("functions", functions);
    root.add("params", new Gson().toJsonTree(params));
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(root) + "\n";
  }

  private static JsonObject function(Function function, ExportedApi exports) {
    ArgumentAlignments alignments = exports.alignments();
    JsonArray parameters = new JsonArray();
    JsonArray args = new JsonArray();
    for (Variable parameter : function.parameters()) {
      JsonObject entry = value(parameter.name(), parameter.type(), parameter.annotations());
      if (parameter.isArray()) {
        entry.addProperty("writable", !parameter.isConstant());
      }
      if (parameter.isArray() || alignments.of(function, parameter) > 1) {
        entry.addProperty("alignment", alignments.of(function, parameter));
      }
      Map<Integer, Integer> cells = alignments.ofCells(function, parameter);
      if (!cells.isEmpty()) {
        entry.add("cell_alignments", new Gson().toJsonTree(cells));
      }
      parameters.add(entry);
      JsonObject arg = passed(parameter, parameter.type());
      arg.addProperty("align", Byte.SIZE * alignments.of(function, parameter));
      args.add(arg);
    }
    JsonArray results = new JsonArray();
    JsonArray rets = new JsonArray();
    for (Function.Result result : function.results()) {
      results.add(value(result.value().variable().name(), result.type(), result.annotations()));
      rets.add(passed(result.value().variable(), result.type()));
    }
    JsonObject entry = new JsonObject();
    entry.addProperty("name", function.name());
    entry.addProperty("symbol", exports.symbols().of(function));
    entry.add(
        "features",
        new Gson().toJsonTree(exports.featuresOf(function).stream().map(Feature::option).toList()));
    entry.add("parameters", parameters);
    entry.add("results", results);
    entry.add("args", args);
    entry.add("rets", rets);
    entry.add("annotations", annotations(function.site().annotations()));
    return entry;
  }

  private static JsonObject passed(Variable variable, Type type) {
    JsonObject entry = new JsonObject();
    entry.addProperty("name", variable.name());
    if (type instanceof Type.Array array) {
      entry.addProperty("kind", variable.isConstant() ? "reg const ptr" : "reg mut ptr");
      entry.addProperty("type", "u" + array.element().bits() + "[" + array.length() + "]");
    } else {
      entry.addProperty("kind", "reg");
      entry.addProperty("type", "u" + ((Type.Word) type).bits());
    }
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
