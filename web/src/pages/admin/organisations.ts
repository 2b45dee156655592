import { useWholeList } from "../../api/queries";

export function useOrganisations(enabled = true): { value: string; label: string }[] {
  const { data = [] } = useWholeList("/api/admin/organisations", { query: { limit: 500 } }, { enabled });
  return data.map(({ id, name }) => ({ value: id, label: name }));
}
