// The host launches the variant of a metadirective that the device runs.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int runs = 0, teams = 0, on_device = 0, chosen = 0;
#pragma omp target map(runs)
#pragma omp metadirective when(device = {kind(nohost)} : nothing) default(teams num_teams(5))
  {
#pragma omp atomic
    runs++;
  }

#pragma omp target map(teams)
  {
#pragma omp metadirective when(device = {arch("nvptx64")} : teams num_teams(5)) default(parallel num_threads(1))
    if (omp_get_team_num() == 0) teams = omp_get_num_teams();
  }

#pragma omp metadirective when(device = {kind(gpu)} : nothing) default(target map(on_device))
  on_device = !omp_is_initial_device();

#pragma omp metadirective when(target_device = {kind(host)} : nothing) \
    when(target_device = {kind(gpu)} : target map(chosen)) default(target map(to : chosen))
  chosen = 1;
  runs == 1 && teams == 5 && on_device && chosen ? puts("ok") : printf("%d %d %d %d\n", runs, teams, on_device, chosen);
}
