"""Reads one statement a line, and prints for each what ZetaSQL makes of it over the tables of the file in argv[1]."""
import sys
from pathlib import Path

from zetasql.api import CatalogBuilder, TableBuilder
from zetasql.core.exceptions import ServerError
from zetasql.core.local_service import ZetaSqlLocalService
from zetasql.types import (
    AnalyzerOptions,
    LanguageFeature,
    LanguageOptions,
    ProductMode,
    ResolvedNodeKind,
    ZetaSQLBuiltinFunctionOptions,
)

# What BigQuery's reference rules out.
NOT_IN_BIGQUERY = (
    "ARRAY_EQUALITY",
    "ARRAY_ORDERING",
    "ARRAY_GREATEST_LEAST",
    "BITWISE_AGGREGATE_BYTES_SIGNATURES",
    "CAST_DIFFERENT_ARRAY_TYPES",
    "IMPLICIT_COERCION_STRING_LITERAL_TO_BYTES",
    "JSON_TYPE_COMPARISON",
    "UUID_TYPE",
)
LANGUAGE = LanguageOptions.maximum_features()
LANGUAGE.enabled_language_features = [
    feature for feature in LANGUAGE.enabled_language_features if not LanguageFeature(feature).name.endswith(NOT_IN_BIGQUERY)
]
LANGUAGE.product_mode = ProductMode.PRODUCT_EXTERNAL
LANGUAGE.reserved_keywords = ["QUALIFY"]
LANGUAGE.supported_statement_kinds = [kind for kind in ResolvedNodeKind if kind.name.endswith("_STMT")]


def analyzer_over(tables):
    catalog = CatalogBuilder("test").with_builtin_functions(ZetaSQLBuiltinFunctionOptions(language_options=LANGUAGE))
    for table in tables:
        catalog.add_table(table)
    # A catalog that is sent with each statement has all its functions built anew.
    service = ZetaSqlLocalService.get_instance()
    catalog_id = service.register_catalog(simple_catalog=catalog.build()).registered_id
    options = AnalyzerOptions(language_options=LANGUAGE)
    return lambda sql: service.analyze(sql_statement=sql, options=options, registered_catalog_id=catalog_id).resolved_statement


def table_of(created):
    builder = TableBuilder(created.name_path[0])
    for column in created.column_definition_list:
        builder.add_column(column.name, column.type)
    return builder.build()


def spell(type_):
    kind = type_.type_kind.name.removeprefix("TYPE_")
    if kind == "ARRAY":
        return f"ARRAY<{spell(type_.array_type.element_type)}>"
    if kind == "RANGE":
        return f"RANGE<{spell(type_.range_type.element_type)}>"
    if kind == "STRUCT":
        fields = (f"{field.field_name or ''} {spell(field.field_type)}".strip() for field in type_.struct_type.field)
        return f"STRUCT<{', '.join(fields)}>"
    # BigQuery has no FLOAT32, which ZetaSQL picks for CEIL(NULL).
    return "FLOAT64" if kind in ("DOUBLE", "FLOAT") else kind


def answer(analyze, sql):
    try:
        if sql.startswith(("INSERT", "UPDATE", "DELETE", "MERGE", "CREATE")):
            analyze(sql)
            return "valid"
        columns = analyze(f"CREATE TABLE made AS {sql}").output_column_list
        return "; ".join(spell(output.column.type) for output in columns)
    except ServerError as error:
        return "refused: " + str(error).splitlines()[0].removeprefix("[INVALID_ARGUMENT] ")


def main():
    bare = analyzer_over([])
    statements = [text for text in Path(sys.argv[1]).read_text().split(";") if text.strip()]
    analyze = analyzer_over([table_of(bare(text)) for text in statements])
    for line in sys.stdin:
        print(answer(analyze, line.strip()), flush=True)


main()
